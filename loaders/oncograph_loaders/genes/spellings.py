"""Other ways in which files write a gene: versioned ids, dates made by spreadsheets, and miRBase's names."""

import re

_VERSIONED = re.compile(
    r"(ENS[A-Z]*G\d+)(?:\.\d+)?(?:_PAR_Y)?|([A-Z]\d[A-Z\d]{3}\d(?:[A-Z][A-Z\d]{2}\d)?)-(?:\d+|PRO_\d+)|(\d+)\.0"
)
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_LONGER = {"MAR": ("MARC", "MARCH"), "APR": ("APRIL",), "SEP": ("SEPT",)}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[A-Z]*"
_DATES = (
    re.compile(rf"(?P<day>\d\d?)[-. /] ?{_MONTH}(?:[-/ ]\d\d(?:\d\d)?)?"),
    re.compile(rf"(?P<month>{'|'.join(_MONTHS)})[-/ ](?P<day>\d\d)"),
    re.compile(r"20\d\d-(?P<month>0[1-9]|1[0-2])-(?P<day>\d\d)(?:[ T]00:00:00)?"),
)
_MIRNA = re.compile(r"(?:([A-Z]{3})-)?(?:(LET)|MIR|MIRNA|MICRORNA)-(\d+[A-Z]*)(?:-(\d+))?(?:-[35]P|\*)?")
_MIRNA_GENE = re.compile(r"MIR((?:LET)?\d+[A-Z]*)-?(\d*)")
_HYPHENS = str.maketrans(dict.fromkeys(".‐‑–−", "-"))


def hyphenated(name: str) -> str:
    """Undo the dots that R puts for hyphens, and the dashes of word processors."""
    return name.translate(_HYPHENS)


def bare_id(name: str) -> str:
    """Strip an Ensembl id's version, a UniProt isoform or chain, or the `.0` of an Entrez id saved as a float."""
    match = _VERSIONED.fullmatch(name)
    return next(filter(None, match.groups())) if match else name


def symbols_behind_date(name: str) -> list[str]:
    """List the symbols that a spreadsheet would turn into this date."""
    if not (match := next(filter(None, (date.fullmatch(name.upper()) for date in _DATES)), None)):
        return []
    month = _MONTHS[int(match["month"]) - 1] if match["month"].isdigit() else match["month"]
    return [f"{stem}{int(match['day'])}" for stem in (month, *_LONGER.get(month, ()))]


def mirna_parts(name: str) -> tuple[str, str, str] | None:
    """Split a precursor's or mature miRNA's name into species prefix, stem and locus: HSA, LET7A, 2."""
    if not (match := _MIRNA.fullmatch(hyphenated(name).upper().replace("_", "-"))):
        return None
    return match[1] or "", (match[2] or "") + match[3], match[4] or ""


def mirna_gene_parts(symbol: str) -> tuple[str, str] | None:
    """Split a symbol such as MIRLET7A2 or MIR16-1 into stem and locus."""
    match = _MIRNA_GENE.fullmatch(symbol.upper())
    return (match[1], match[2]) if match else None
