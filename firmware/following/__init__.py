"""Follows the table: timed evidence in, the referee's moves out.

Each sense sees only part of a turn, and any of them can be wrong. So the cup keeps a small beam of hypotheses. Each is
one whole account of the round: a blinded game, moved by the engine's own transitions, with its odds. For each piece of
evidence (`evidence.py`) the follower (`follower.py`) does four things:

1. It lists what the table may just have done in each hypothesis (`hypothesis.py`), and how likely that is: `seen.py`
   for the camera and the buttons, `said.py` for speech. What has been seen of the cup is shared by all (`scene.py`).
   Every number is in `../odds.py`.
2. It keeps the likeliest, and merges those that have the same future (`search.py`). The voices count here too:
   `../seats/` says how well each account fits the players who spoke.
3. It applies one rule (`deciding.py`). A step is written when it is believed enough for what it would cost to be
   wrong. Until then the cup waits. If the round has surely ended, but it is unsure how, the cup asks.
4. It brings the journal into step with the hypothesis chosen, and then the names. A throw or a claim can be revised.
   A reveal, a drink and whatever a person does cannot, so the beam begins again from there.

It has no thread and no clock, and it never sees a face. So nothing that it does can give the dice away.
"""
