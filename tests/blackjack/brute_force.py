"""A slow solver that deals every card in its real order, and shares no code with the fast one.

Cards are values 1 to 10, and a shoe is a sorted tuple of them.
"""

from functools import cache

CHARLIE = 0  # in place of a total


class RanOut(Exception):
    pass


def points(cards):
    hard = sum(cards)
    return hard + 10 if 1 in cards and hard <= 11 else hard


@cache
def draws(shoe):
    if not shoe:
        raise RanOut
    places = {card: shoe.index(card) for card in shoe}
    return [(card, shoe.count(card) / len(shoe), shoe[:at] + shoe[at + 1 :]) for card, at in places.items()]


def plus(cards, card):
    return tuple(sorted((*cards, card)))


class BruteForce:
    def __init__(self, rules, upcard):
        self.rules, self.upcard = rules, upcard
        for name in ("dealer", "stand", "hit", "next_cards", "split_move", "play_split"):
            setattr(self, name, cache(getattr(self, name)))

    def holes(self, shoe):
        possible = [d for d in draws(shoe) if not (self.rules.peek and points((self.upcard, d[0])) == 21)]
        return [(hole, chance / sum(d[1] for d in possible), rest) for hole, chance, rest in possible]

    def next_cards(self, shoe):
        chances = {}
        for _, hole_chance, rest in self.holes(shoe):
            for card, chance, _ in draws(rest):
                chances[card] = chances.get(card, 0) + hole_chance * chance
        return [(card, chances[card], rest) for card, _, rest in draws(shoe) if card in chances]

    def dealer(self, cards, shoe, mine):
        if mine == CHARLIE:
            return 1
        if mine > 21:
            return -1
        total = points(cards)
        if total < 17 or (total == 17 and total != sum(cards) and self.rules.hit_soft_17):
            return sum(p * self.dealer(plus(cards, card), rest, mine) for card, p, rest in draws(shoe))
        if total == 21 and len(cards) == 2:
            return -1
        if mine == total:
            return -self.rules.dealer_wins_ties
        return 1 if total > 21 or mine > total else -1

    def score(self, hand):
        return CHARLIE if len(hand) == self.rules.charlie and points(hand) <= 21 else max(points(hand), 16)

    def is_finished(self, hand):
        return points(hand) >= 21 or len(hand) == self.rules.charlie

    def stand(self, hand, shoe):
        return sum(
            p * self.dealer(plus([self.upcard], h), rest, self.score(hand)) for h, p, rest in self.holes(shoe)
        )

    def best(self, hand, shoe):
        stand = self.stand(hand, shoe)
        return stand if self.is_finished(hand) else max(stand, self.hit(hand, shoe))

    def hit(self, hand, shoe):
        return sum(p * self.best(plus(hand, card), rest) for card, p, rest in self.next_cards(shoe))

    def double(self, hand, shoe):
        return 2 * sum(p * self.stand(plus(hand, card), rest) for card, p, rest in self.next_cards(shoe))

    def surrender(self, hand, shoe):
        return sum(p * (-1 if points((self.upcard, h)) == 21 else -0.5) for h, p, _ in self.holes(shoe))

    def split(self, hand, shoe, hands=1):
        self.pair, self.split_shoe = hand[0], shoe
        most = 2 if self.pair == 1 and not self.rules.resplit_aces else self.rules.split_hands - hands + 1
        return max(
            sum(
                p * self.play_split((self.pair,), 1, spare, (), hole, rest)
                for hole, p, rest in self.holes(shoe)
            )
            for spare in range(most - 1)
        )

    def split_move(self, hand):
        """The best move if only this hand's cards had left the shoe since the split."""
        shoe, drawn = list(self.split_shoe), list(hand)
        drawn.remove(self.pair)
        for card in drawn:
            shoe.remove(card)
        if points(hand) > 21 or (self.pair == 1 and (points(hand) == 21 or not self.rules.hit_split_aces)):
            return "stand"
        moves = ["stand"] if self.is_finished(hand) else ["stand", "hit"]
        allowed = {"any": range(22), "9-11": (9, 10, 11), "10-11": (10, 11)}[self.rules.double]
        if len(hand) == 2 and self.rules.double_after_split and points(hand) in allowed:
            moves.append("double")
        return max(moves, key=lambda move: round(getattr(self, move)(hand, tuple(shoe)), 10))

    def play_split(self, hand, waiting, spare, done, hole, shoe):
        def finish(cards, stake, rest):
            finished = plus(done, (min(self.score(cards), 22), stake))
            if waiting:
                return self.play_split((self.pair,), waiting - 1, spare, finished, hole, rest)
            return sum(stake * self.dealer(plus([self.upcard], hole), rest, mine) for mine, stake in finished)

        if hand == (self.pair, self.pair) and spare:
            return self.play_split((self.pair,), waiting + 1, spare - 1, done, hole, shoe)
        move = "hit" if len(hand) == 1 else self.split_move(hand)
        if move == "stand":
            return finish(hand, 1, shoe)
        if move == "double":
            return sum(p * finish(plus(hand, card), 2, rest) for card, p, rest in draws(shoe))
        return sum(
            p * self.play_split(plus(hand, card), waiting, spare, done, hole, rest)
            for card, p, rest in draws(shoe)
        )
