"""What advice costs, always on a shoe that the solver has not met before."""

import random
import statistics
from collections.abc import Iterator
from functools import partial

from device.cards import RANKS
from service.bench.measure import Figure, cpu_ms
from service.blackjack.chart import chart_json
from service.blackjack.hands import legal_moves
from service.blackjack.indices import indices
from service.blackjack.rules import Rules
from service.blackjack.shoe import VALUE_NAMES
from service.blackjack.solver import advise

_RULES = Rules(decks=6, resplit_aces=True)
_HANDS = 200
_SEEN = 60


def stages() -> Iterator[Figure]:
    chart = cpu_ms(partial(chart_json, Rules(decks=6, hit_soft_17=True)))
    chance, shoe = random.Random(1), list(RANKS) * 4 * _RULES.decks
    dealt: list[float] = []
    while len(dealt) < _HANDS:
        first, second, upcard, *seen = chance.sample(shoe, 3 + _SEEN)
        if legal_moves(_RULES, [first, second]):
            dealt.append(cpu_ms(partial(advise, _RULES, [first, second], upcard, seen)))
    pairs = [
        cpu_ms(partial(advise, _RULES, [rank, rank], upcard, chance.sample(shoe, _SEEN)))
        for rank in VALUE_NAMES
        for upcard in VALUE_NAMES
    ]
    yield Figure("Advice, six decks, median", statistics.median(dealt), most=2)
    yield Figure("Advice, worst pair with resplits", max(pairs), most=60)
    yield Figure("A whole strategy chart", chart, most=300)
    yield Figure("All index plays", cpu_ms(partial(indices, _RULES)), most=5000)
