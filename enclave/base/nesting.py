"""A limit on how deeply a caller's JSON may nest.

Python reads JSON nearly 1,000 levels deep, and then runs out of stack in whichever later step writes it again.
"""

DEEPEST = 50
TOO_DEEP = "The arguments are nested too deeply."


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(DEEPEST):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [item for holder in holders for item in holder]):
            return False
    return True
