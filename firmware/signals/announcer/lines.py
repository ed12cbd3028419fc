"""A line: a few sentences, in no language yet."""

from dataclasses import dataclass

from kinito.firmware.signals.announcer.script import LANGUAGES, NAME, names, sentences


@dataclass(frozen=True)
class Sentence:
    key: str
    called: str | None = None  # the key of the name, colour, seat or claim that ends it

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key,) if self.called is None else (self.key, self.called)

    @property
    def names_a_player(self) -> bool:
        return (self.called or "").startswith(("name.", "colour.", "seat."))

    def text(self, language: str) -> str:
        said = sentences(language)
        if self.called is None:
            return said[self.key]
        ending = said[self.called].lower().rstrip(".") if self.called in said else names()[self.called][0]
        return said[self.key].replace(NAME, ending)


Sentences = tuple[Sentence, ...]


@dataclass(frozen=True)
class Line:
    id: int
    at: float
    sentences: Sentences

    def text(self, language: str) -> str:
        return " ".join(sentence.text(language) for sentence in self.sentences)


def if_any(key: str) -> Sentences:
    """The sentence, or none if the script has no such key."""
    return (Sentence(key),) if key in sentences(LANGUAGES[0]) else ()
