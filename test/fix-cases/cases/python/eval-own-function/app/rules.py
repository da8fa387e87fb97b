RULES = {"even": lambda number: number % 2 == 0, "positive": lambda number: number > 0}


def eval(rule, number):
    return rule in RULES and RULES[rule](number)
