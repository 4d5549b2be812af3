"""A limit on how deeply a caller's JSON may nest.

Python can parse JSON that is nested nearly 1,000 levels deep, but then overflows the stack when it serialises it.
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
