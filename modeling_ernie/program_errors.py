"""Why a program can have no answer."""


class ImpossibleProgram(ValueError):
    """The program has no answer on this text, as with a division by zero."""


class Refusal(ImpossibleProgram):
    """The text itself rules an answer out, as with unlike units. The message tells the user why."""
