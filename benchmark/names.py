"""Made-up people and places, the same on every run."""

from random import Random

_words = str.split

_GIVEN = _words("""
    Aaron Amara Anders Beth Björn Carmen Chloé Dale Devon Edith Farid Fiona Greta Hector Ingrid Jamal José Keiko Lars
    Leah Mai Marcus Nadia Noël Olga Pavel Quinn Renée Rosa Sanjay Tess Umar Vera Wade Ximena Yusuf Zoë
""")
_FAMILY_STARTS = _words("""
    Ab Ander Bau Berg Brå Cal Dom Eck Fitz Gar Hal Hoff Jan Kess Kow Lind Mac Mül Nor O'Con Ped Quin Ras Schu Thor Ull
    Van Wein Yar Zim
""")
_FAMILY_MIDDLES = ["", "a", "el", "en", "er", "i", "ing", "o", "or", "ul"]
_FAMILY_ENDS = _words("""
    bach berg by dahl ez feld gan ham ler ley man mann quist sen ski son stad ton vik witz
""")
_STREET_STARTS = _words("""
    Aspen Badger Birch Cedar Clover Crane Deer Eagle Elm Fox Granite Hawk Hickory Iron Juniper Kettle Lake Maple
    Meadow Oak Otter Pine Prairie Quarry River Spruce Stone Sumac Timber Willow
""")
_STREET_ENDS = ["", "brook", "crest", "dale", "field", " Hill", " Hollow", " Ridge", "view", "wood"]
_STREET_KINDS = ["Road", "Rd.", "Street", "St", "Lane", "Drive", "Court", "Trail", "Avenue", "Circle"]
_BUILDINGS = ["garage", "pole barn", "workshop", "addition", "house", "pool", "driveway", "machine shed", "warehouse"]
_FIRMS = ["Holdings LLC", "Properties Inc.", "Builders", "& Sons", "Development Corp."]


def family_name(random: Random) -> str:
    return "".join(map(random.choice, (_FAMILY_STARTS, _FAMILY_MIDDLES, _FAMILY_ENDS)))


def person(random: Random) -> str:
    return f"{random.choice(_GIVEN)} {family_name(random)}"


def firm(random: Random) -> str:
    return f"{family_name(random)} {random.choice(_FIRMS)}"


def street_address(random: Random) -> str:
    street = random.choice(_STREET_STARTS) + random.choice(_STREET_ENDS)
    return f"{random.randint(1, 9999)} {street} {random.choice(_STREET_KINDS)}"


def project(random: Random, owner: str) -> str:
    return f"{owner.split()[-1]} {random.choice(_BUILDINGS)}"
