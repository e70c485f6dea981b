"""Format 1 rules for a pool of red and blue dice."""

from splitdice.games.catalogue import rules_from


def pool_rules(blue, red, keep, sides=6, hit=None, success=(8, 99), extra=""):
    source = f"""
        format = 1
        title = "Pool"
        {extra}
        [dice]
        blue = {blue}
        red = {red}
        keep = {keep}
        sides = {sides}
        {f"hit = {hit}" if hit else ""}
        [[bands]]
        name = "success"
        from = {success[0]}
        to = {success[1]}
        success = true
    """
    return rules_from(source, "pool")
