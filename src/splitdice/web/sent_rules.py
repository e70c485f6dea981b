"""The old place of `splitdice.service.sent_rules`, until the workshop has moved."""

from splitdice.service.sent_rules import ORIGIN as ORIGIN
from splitdice.service.sent_rules import SHORT_FILE as SHORT_FILE
from splitdice.service.sent_rules import house_rules as house_rules
