from tests.analysis.pools import pool_rules as pool_rules
