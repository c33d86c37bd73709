"""Units of measure and currencies, each with its size in its dimension's base unit."""

from collections.abc import Sequence
from typing import NamedTuple

from parasift.text.quantities.numerals import TOKEN
from parasift.text.quantities.values import Amount
from parasift.text.word_set import word_set


class Unit(NamedTuple):
    dimension: str
    size: float
    system: str = ""
    zero: float = 0

    def amount(self, figure: float) -> Amount:
        if self.size < 0:  # So many times in this period, measured by the time between.
            return Amount(
                self.dimension, -self.size / (figure or 1), figure, self.system, self.size
            )
        size = figure * self.size + self.zero
        return Amount(self.dimension, size, figure, self.system, self.size)


BUSINESS_TIME, DOLLARS = "business time", "money in dollars"
YEARS_AD = "years AD"
_DAY = 86400
_YEAR = 365.25 * _DAY


def _prefixed(symbol: str, name: str) -> dict[str, float]:
    prefixes = {"m|milli": 1e-3, "|": 1, "k|kilo": 1e3, "M|mega": 1e6, "G|giga": 1e9}
    return {
        "{0}{2}|{1}{3}".format(*both.split("|"), symbol, name): size
        for both, size in prefixes.items()
    }


# dimension, system: {spellings: size}. A plural in "s" is understood.
# A spelling with a capital is a symbol whose case matters: "MW" is not "mW".
_TABLE: dict[tuple[str, str], dict[str, float]] = {
    ("share", ""): {
        "%|percent|per cent|pct|pc": 0.01,
        "‰|per mille": 1e-3,
        "ppm": 1e-6,
        "ppb": 1e-9,
    },
    ("points", ""): {"percentage point": 1, "basis point|bps": 0.01},
    ("mass", ""): {
        "ng|nanogram": 1e-9,
        "mcg|μg|ug|microgram": 1e-6,
        "mg|milligram|milligramme": 1e-3,
        "g|gram|gramme": 1,
        "kg|kilo|kilogram|kilogramme": 1e3,
        "tonne|ton|metric ton": 1e6,
    },
    ("mass", "imperial"): {"oz|ounce": 28.3495, "lb|pound": 16 * 28.3495, "stone": 224 * 28.3495},
    ("length", ""): {
        "nm|nanometre|nanometer": 1e-9,
        "μm|micron|micrometre|micrometer": 1e-6,
        "mm|millimetre|millimeter": 1e-3,
        "cm|centimetre|centimeter": 1e-2,
        "m|metre|meter": 1,
        "km|kilometre|kilometer": 1e3,
    },
    ("length", "imperial"): {
        "inch|inches": 0.0254,
        "ft|foot|feet": 0.3048,
        "yd|yard": 0.9144,
        "mi|mile": 1609.344,
    },
    ("area", ""): {
        "cm²|sq cm": 1e-4,
        "m²|sq m|square metre|square meter": 1,
        "ha|hectare": 1e4,
        "km²|sq km|square kilometre|square kilometer": 1e6,
    },
    ("area", "imperial"): {
        "ft²|sq ft|square foot|square feet": 0.3048**2,
        "acre": 43560 * 0.3048**2,
        "square mile": 1609.344**2,
    },
    ("volume", ""): {
        "μl|microlitre|microliter": 1e-6,
        "ml|cc|cm³|millilitre|milliliter": 1e-3,
        "cl|centilitre|centiliter": 1e-2,
        "dl|decilitre|deciliter": 0.1,
        "l|litre|liter": 1,
        "m³|cubic metre|cubic meter": 1e3,
    },
    ("volume", "imperial"): {
        "tsp|teaspoon|teaspoonful": 3.7854 / 768,
        "tbsp|tablespoon|tablespoonful": 3.7854 / 256,
        "fl oz|fluid ounce": 3.7854 / 128,
        "cup": 3.7854 / 16,
        "pint": 3.7854 / 8,
        "quart": 3.7854 / 4,
        "gal|gallon": 3.7854,
    },
    ("speed", ""): {
        "km/h|kph|kmh|km per hour|km an hour|kilometres per hour|kilometers per hour|"
        "kilometres an hour|kilometers an hour": 1
    },
    ("speed", "imperial"): {"mph|miles per hour|miles an hour": 1.609344, "knot": 1.852},
    ("duration", ""): {
        "ns|nanosecond": 1e-9,
        "μs|microsecond": 1e-6,
        "ms|millisecond": 1e-3,
        "sec|second": 1,
        "min|minute": 60,
        "h|hr|hour": 3600,
        "day|calendar day": _DAY,
        "wk|week": 7 * _DAY,
        "fortnight": 14 * _DAY,
    },
    ("duration", "calendar"): {
        "mo|mth|month|calendar month": _YEAR / 12,
        "yr|year|calendar year": _YEAR,
        "decade": 10 * _YEAR,
        "century|centuries": 100 * _YEAR,
    },
    (BUSINESS_TIME, ""): {
        "business hour": 3600,
        "business day|working day|workday|work day|weekday|trading day|banking day": _DAY,
    },
    ("data", ""): {"bit": 1 / 8, "byte": 1, "kB|KB|kilobyte": 1e3, "Kb|kbit|kilobit": 1e3 / 8},
    ("data", "mega"): {"MB|megabyte": 1e6, "Mb|mbit|megabit": 1e6 / 8},
    ("data", "giga"): {"GB|gigabyte": 1e9, "Gb|gbit|gigabit": 1e9 / 8},
    ("data", "tera"): {"TB|terabyte": 1e12, "Tb|terabit": 1e12 / 8},
    ("data", "binary"): {"kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40},
    ("data rate", ""): {
        "kbps|kbit/s": 1e3,
        "Mbps|Mb/s|mbit/s|megabits per second": 1e6,
        "MBps|MB/s|megabytes per second": 8e6,
        "Gbps|Gb/s|gbit/s|gigabits per second": 1e9,
        "GBps|GB/s|gigabytes per second": 8e9,
    },
    ("power", ""): _prefixed("W", "watt"),
    ("energy", ""): _prefixed("Wh", "watt hour")
    | {spellings: size / 3600 for spellings, size in _prefixed("J", "joule").items()},
    ("food energy", ""): {"kcal|cal|calorie|kilocalorie": 1},
    ("voltage", ""): _prefixed("V", "volt"),
    ("current", ""): {"mA|milliamp": 1e-3, "amp|ampere": 1, "kA": 1e3, "MA": 1e6},
    ("force", ""): {"mN": 1e-3, "N|newton": 1, "kN|kilonewton": 1e3, "MN": 1e6},
    ("radiation", ""): _prefixed("Sv", "sievert") | {"μsv": 1e-6},
    ("international units", ""): {"iu|international unit": 1},
    ("years BC", ""): {"bc|bce|b.c": 1},
    (YEARS_AD, ""): {"ad|ce|a.d": 1},
    ("charge", ""): {"mah": 1e-3, "Ah": 1},
    ("resistance", ""): _prefixed("Ω", "ohm"),
    ("pressure", ""): _prefixed("Pa", "pascal") | {"hpa|mbar|millibar": 100},
    ("pressure", "other"): {"psi": 6894.76, "mmhg|mm hg": 133.322, "atm": 101325},
    ("substance", ""): {"nmol": 1e-9, "μmol": 1e-6, "mmol|millimole": 1e-3, "mol": 1},
    ("frequency", ""): _prefixed("Hz", "hertz"),
    (DOLLARS, ""): {"$|dollar|buck": 1, "¢|cent": 0.01},
    (DOLLARS, "US"): {"usd|us dollar|u.s. dollar|american dollar": 1},
    (DOLLARS, "AU"): {"aud|australian dollar": 1},
    (DOLLARS, "CA"): {"cad|canadian dollar": 1},
    (DOLLARS, "NZ"): {"nzd|new zealand dollar": 1},
    (DOLLARS, "HK"): {"hkd|hong kong dollar": 1},
    (DOLLARS, "SG"): {"sgd|singapore dollar": 1},
    (DOLLARS, "TW"): {"twd|taiwan dollar": 1},
    (DOLLARS, "MX"): {"mxn|peso|mexican peso": 1},
    (DOLLARS, "BR"): {"brl|reais": 1},
    ("money in pounds", ""): {"£|gbp|pound|quid": 1, "p|pence|penny": 0.01},
    ("money in euros", ""): {"€|eur|euro": 1, "cent|centime": 0.01},
    ("money in yen", ""): {"¥|jpy|yen": 1},
    ("money in yuan", ""): {"¥|cny|rmb|yuan|renminbi": 1},
    ("money in rupees", ""): {"₹|inr|rs|rupee": 1},
    ("money in francs", ""): {"chf|franc|swiss franc": 1},
    ("money in won", ""): {"₩|krw": 1},
    ("money in roubles", ""): {"₽|rouble|ruble": 1},
    ("money in zloty", ""): {"pln|zł|zloty": 1},
    ("money in crowns", "SE"): {"sek|kronor": 1},
    ("money in crowns", "NO"): {"nok": 1},
    ("money in crowns", "DK"): {"dkk": 1},
    ("money in crowns", "CZ"): {"czk": 1},
}
_TEMPERATURES = {
    "°c|degree c|degrees c|degree celsius|degrees celsius|degrees centigrade|celsius|c": Unit(
        "temperature", 1, "celsius", 273.15
    ),
    "°f|degree f|degrees f|degree fahrenheit|degrees fahrenheit|fahrenheit|f": Unit(
        "temperature", 5 / 9, "fahrenheit", 459.67 * 5 / 9
    ),
}


# Other abbreviations take no "s", or "has" would be hectares.
_SHORT_PLURALS = ("kg", "mg", "lb", "km", "ml", "hr", "yr", "wk", "yd", "oz", "cm")


def _index() -> tuple[dict[tuple[str, ...], list[Unit]], dict[tuple[str, ...], list[Unit]]]:
    """By the tokens in lower case, and by those of the symbols whose case matters."""
    spelled = [
        (spellings, Unit(dimension, size, system))
        for (dimension, system), sizes in _TABLE.items()
        for spellings, size in sizes.items()
    ]
    units: dict[tuple[str, ...], list[Unit]] = {}
    symbols: dict[tuple[str, ...], list[Unit]] = {}
    for spellings, unit in [*spelled, *_TEMPERATURES.items()]:
        for spelling in spellings.split("|"):
            lower = spelling.lower()
            if spelling != lower:
                symbols[tuple(TOKEN.findall(spelling))] = [unit]
            plurals = [f"{lower}s"] if len(lower) > 2 or lower in _SHORT_PLURALS else []
            for form in [lower, *plurals]:
                for joined in dict.fromkeys([form, form.replace(" ", "-")]):
                    known = units.setdefault(tuple(TOKEN.findall(joined)), [])
                    known += [unit] * (unit not in known)
    return units, symbols


_UNITS, _SYMBOLS = _index()
UNIT_OPENERS = frozenset(tokens[0] for tokens in _UNITS)
_CURRENCY_MARKS = frozenset("$£€¥₹₩₽") | word_set(
    "usd aud cad nzd hkd sgd twd mxn brl gbp eur jpy cny rmb inr rs chf krw pln sek nok dkk czk"
)
_DOLLAR_PREFIXES = {
    "A": "AU",
    "AUS": "AU",
    "C": "CA",
    "CAN": "CA",
    "S": "SG",
    "NT": "TW",
    "R": "BR",
}
_DOLLAR_PREFIXES |= {
    prefix: country
    for (dimension, country) in _TABLE
    if dimension == DOLLARS and country
    for prefix in (country, f"{country}D")
}


def read_unit(tokens: list[str], start: int, cased: Sequence[str] = ()) -> tuple[list[Unit], int]:
    """What the unit here may be ("pounds" is two), and the index after it. No unit: `start`.

    `cased` are the tokens as they were written.
    """
    at = start + (tokens[start : start + 1] == ["-"])
    if at < len(tokens) and tokens[at] in UNIT_OPENERS:
        for end in range(min(at + 5, len(tokens)), at, -1):
            if units := _UNITS.get(tuple(tokens[at:end])):
                return _SYMBOLS.get(tuple(cased[at:end]), units), end
    return [], start


def currency_before(token: str) -> list[Unit]:
    return _UNITS[token,] if token in _CURRENCY_MARKS else []


def dollar_of(prefix: str) -> list[Unit]:
    """For the "US" of "US$", as it was written."""
    country = _DOLLAR_PREFIXES.get(prefix)
    return [Unit(DOLLARS, 1, country)] if country else []
