import re


def routes(app):
    """Every method and rule that the app answers."""
    return [
        (method, rule.rule)
        for rule in app.url_map.iter_rules()
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"})
    ]


def filled_in(rule):
    return re.sub("<.*?>", "1", rule)
