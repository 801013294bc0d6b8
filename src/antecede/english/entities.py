"""Keep track of a text's entities, from its first sentence to its last."""

from bisect import bisect_left, insort
from collections import OrderedDict
from dataclasses import dataclass
from operator import attrgetter
from weakref import WeakKeyDictionary

from antecede.core.mention import Animacy, Entity, Gender, Kind, Label, Mention, Role, Traits
from antecede.core.pronouns import Family, form_of
from antecede.english.labels import label_of
from antecede.english.names import Name, initials, is_variant, read_name

_BEARERS_PER_WORD = 12
_DESCRIPTIONS_KEPT = 500
_DESCRIPTION_REACH = 12  # sentences
_START = attrgetter("start")


@dataclass(slots=True, eq=False)
class _Bearer:
    entity: Entity
    names: set[Name]
    last_seen: int = 0


class Entities:
    """Gives each mention its entity. Resolvers call it in reading order."""

    def __init__(self) -> None:
        # Weak, so that a book's trees are freed as soon as the resolver has passed them.
        self._entities: WeakKeyDictionary[Mention, Entity] = WeakKeyDictionary()
        self._bearers: dict[str, list[_Bearer]] = {}
        self._descriptions: OrderedDict[str, tuple[Entity, Label]] = OrderedDict()

    def of(self, mention: Mention) -> Entity | None:
        """A mention's entity, or None if it has been neither met nor linked yet."""
        return self._entities.get(mention)

    def meet(
        self, mention: Mention, same_as: Entity | None = None, *, guess: bool = True
    ) -> Entity:
        """Give the entity of a mention that is no third-person pronoun, noting it if it is new.

        Names join their variants. A description joins `same_as`, or if that is None and `guess`
        is true, the last one that it repeats.
        """
        if (known := self.of(mention)) is not None:
            return known
        place = (mention.start, mention.end)
        if mention.kind is Kind.NAME:
            entity = self._bearer(mention, same_as)
            insort(entity.names, label_of(mention), key=_START)
        elif mention.kind is Kind.PAIR:
            parts = tuple(map(self.meet, mention.members))
            entity = Entity(mention.traits, parts=parts)
        elif mention.kind in (Kind.DESCRIPTION, Kind.GROUP):
            label = label_of(mention)
            if mention.alias is not None:
                same_as = self.meet(mention.alias)
            elif same_as is None and guess:
                same_as = self._repeated(mention)
            entity = same_as or Entity(mention.traits)
            insort(entity.descriptions, label, key=_START)
            self._remember(mention, entity, label)
        else:
            entity = same_as or Entity(mention.traits)
            entity.others.append(place)
        entity.traits = _merge(entity.traits, mention.traits)
        self._entities[mention] = entity
        return entity

    def link(self, pronoun: Mention, antecedent: Mention | None) -> Entity:
        """Put a pronoun in its antecedent's entity, or with None, in a new one."""
        entity = Entity(pronoun.traits) if antecedent is None else self.meet(antecedent)
        entity.pronouns.append((pronoun.start, pronoun.end))
        entity.called[form_of(pronoun.head).family] += 1
        self._entities[pronoun] = entity
        return entity

    def _bearer(self, mention: Mention, same_as: Entity | None) -> Entity:
        name = read_name(mention.tokens)
        keys = {*name.words[:1], *name.words[-1:]}
        if len(name.words) > 2:
            keys.add(initials(name))
        known = [b for key in sorted(keys) for b in self._bearers.get(key, ())]
        fitting = [b for b in known if name in b.names] or [
            b for b in known if _can_bear(b, name, mention.traits)
        ]
        if fitting:
            bearer = max(fitting, key=lambda b: (b.entity is same_as, b.last_seen))
        else:  # A name may be the first of something that was only described.
            unnamed = same_as if same_as is not None and not same_as.names else None
            bearer = _Bearer(unnamed or Entity(mention.traits), set())
        bearer.names.add(name)
        bearer.last_seen = mention.start
        for key in keys:
            bearers = self._bearers.setdefault(key, [])
            if bearer not in bearers:
                if len(bearers) == _BEARERS_PER_WORD:
                    bearers.remove(min(bearers, key=lambda b: (b.entity.size, b.last_seen)))
                bearers.append(bearer)
        return bearer.entity

    def _repeated(self, mention: Mention) -> Entity | None:
        """The entity of "an old clock", if this is "the clock" a little later."""
        known = self._descriptions.get(_key(mention))
        if known is None or mention.utterance - known[1].utterance > _DESCRIPTION_REACH:
            return None
        entity, label = known
        earlier, own = {t.lower for t in label.tokens}, {t.lower for t in mention.tokens}
        definite = mention.determiner in ("the", "this", "that", "these", "those")
        if mention.kind is Kind.GROUP:
            return entity
        return entity if definite and own - {mention.determiner} <= earlier else None

    def _remember(self, mention: Mention, entity: Entity, label: Label) -> None:
        if mention.role is not Role.PREDICATE or mention.alias is not None:
            key = _key(mention)
            self._descriptions[key] = (entity, label)
            self._descriptions.move_to_end(key)
            if len(self._descriptions) > _DESCRIPTIONS_KEPT:
                self._descriptions.popitem(last=False)


def _key(mention: Mention) -> str:
    if mention.kind is Kind.GROUP:
        return " ".join(token.lower for token in mention.tokens)
    return mention.head.lower


def _can_bear(bearer: _Bearer, name: Name, traits: Traits) -> bool:
    known = bearer.entity.traits
    if bool(known.plural) != bool(traits.plural):
        return False
    if any(
        (initials(name),) == other.words or name.words == (initials(other),)
        for other in bearer.names
    ):
        return True
    if Animacy.PERSON not in (known.animacy, traits.animacy):
        return False
    if known.sure and traits.sure:
        genders = {known.gender, traits.gender}
        if known.animacy != traits.animacy or genders == {Gender.MASCULINE, Gender.FEMININE}:
            return False
    # "Mr. Ashby" and "Tom" are both Tom Ashby, though they share no word.
    fullest = max(bearer.names, key=lambda n: (len(n.words), n))
    longer = traits if len(name.words) > len(fullest.words) else known
    if name.words != fullest.words and longer.animacy in (Animacy.THING, Animacy.COLLECTIVE):
        return False  # "York" is not short for "New York".
    return is_variant(name, fullest) and all(
        is_variant(name, other) for other in bearer.names if other.words[-1:] == name.words[-1:]
    )


def _merge(known: Traits, new: Traits) -> Traits:
    """Let a surer or fuller mention fill in what is known of an entity."""
    if new.plural != known.plural or not new.sure or not new.animacy:
        return known
    if not known.sure:
        return new._replace(
            gender=new.gender or known.gender, sure=bool(new.gender) or not known.gender
        )
    return known._replace(gender=known.gender or new.gender, animacy=known.animacy or new.animacy)


def traits_so_far(mention: Mention, entity: Entity | None) -> Traits:
    """A mention's traits, with what its entity's other mentions and pronouns have shown."""
    if entity is None or mention.kind is Kind.PRONOUN:
        return mention.traits
    traits = entity.traits if entity.traits.plural == mention.traits.plural else mention.traits
    he, she = entity.called[Family.HE], entity.called[Family.SHE]
    if he != she and not traits.gender and not traits.plural:
        gender = Gender.MASCULINE if he > she else Gender.FEMININE
        return Traits(traits.plural, gender, Animacy.PERSON, sure=False)
    return traits


def referents_of(entity: Entity, near: int) -> tuple[Label, ...]:
    """The mentions that best name an entity at an offset: its last name, or last description."""
    if entity.parts:
        labels = [referents_of(part, near) for part in entity.parts]
        return tuple(label for some in labels for label in some) if all(labels) else ()
    known = entity.names or entity.descriptions
    return (known[max(0, bisect_left(known, near, key=_START) - 1)],) if known else ()
