"""What happened and who did it, kept apart. Scores, water, debts, awards and confessions are all read from here.

The ledger is never stored: it is what a game's public events add up to, so an old journal gets one too.
"""
