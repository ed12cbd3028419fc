"""Even given the hidden dice, which it never is, the announcer says the same at the same time."""

from dataclasses import replace
from random import Random

import pytest

from kinito.engine import actions
from kinito.engine.claims import Claim
from kinito.firmware.news import Played, Reply, Topic
from kinito.firmware.signals.announcer import answers
from kinito.firmware.signals.announcer.lines import Sentence
from kinito.firmware.signals.announcer.narration import Narrator
from support.bench import Bench

AT_LEAST_SEVEN = [(3, 4), (2, 6), (4, 6), (1, 1), (6, 6), (1, 2)]
SHORT_OF_SEVEN = [(1, 5), (2, 4), (1, 3)]


def said(data, confessions, secret_seed):
    """A confession may tell any bluff, so with them on, the dice that differ are no bluffs."""
    public, secret, lines = Random(0), Random(secret_seed), []
    with Bench(data, confessions=confessions) as bench:
        table, narrator = bench.table, Narrator(bench.clock, lines.append)
        table.subscribe(
            lambda news: isinstance(news, Played) and narrator.follow(replace(news, game=table.keeper.game))
        )

        def play(*moves):
            for move in moves:
                bench.clock.now += 2
                table.apply(move, aloud=True)
                for topic in Topic:
                    narrator.follow(Reply(topic, table.keeper.game, (1, 2)))

        for _ in range(11):
            hidden = secret.choice(AT_LEAST_SEVEN + SHORT_OF_SEVEN * (not confessions))
            play(actions.Throw(hidden), actions.MakeClaim(Claim("siete")))
            play(actions.Throw((1, 5)), actions.MakeClaim(Claim("nueve")))
            if public.random() < 0.3:
                play(actions.Throw(secret.choice(SHORT_OF_SEVEN)), actions.OwnUp())
            else:
                play(actions.Throw(public.choice(AT_LEAST_SEVEN)), actions.MakeClaim(Claim("diez")), actions.Lift())
    return lines


@pytest.mark.parametrize("confessions", [False, True])
def test_no_line_depends_on_hidden_dice(tmp_path, confessions):
    one, other = (said(tmp_path / str(seed), confessions, seed) for seed in (1, 2))
    assert one == other
    sections = {sentence.key.partition(".")[0] for line in one for sentence in line.sentences}
    assert sections >= {"remark", "answer", "ask", "roll", "table"}
    assert ("confession" in sections) is confessions


def test_a_planted_leak_in_an_answer_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(
        answers, "_claim", lambda game: (Sentence("claim.pitos"),) * bool(game.cup and 1 in game.cup.dice)
    )
    assert said(tmp_path / "1", False, 1) != said(tmp_path / "2", False, 2)
