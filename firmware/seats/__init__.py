"""Who holds the cup, from the order of play and the voices. Start at `evening.py`.

    marks.py    what bears on it: somebody spoke, the cup was passed, a round ended
    voices.py   what each player sounds like
    ways.py     how the cup may have gone round in one round, given its marks
    evening.py  the rounds strung together, with each player's voice learnt on the way
    naming.py   the steps that bring the journal's names up to that, and a person's word the other way

Voices stay in these objects, which last for one game.
"""
