"""The physical constants that are offered for a symbol. Its meaning must fit, and so must its unit if it has one."""

import re

from search.calculation import units
from search.calculation.terms import CalculationError, Term

_VACUUM = r"(?: (?:in|of) (?:a |the )?(?:vacuum|free space))"
# Pint's name for each, and its whole meaning.
_MEANINGS = {
    "speed_of_light": rf"(?:vacuum )?speed of light{_VACUUM}?|光速度?|真空中の光速度?",
    "newtonian_constant_of_gravitation": "(?:universal |newton(?:'s|ian) )?gravitational constant|万有引力定数",
    "standard_gravity": "(?:standard )?(?:gravitational acceleration|acceleration (?:due to|of) (?:gravity|free fall))"
    "|重力加速度",
    "planck_constant": "planck(?:'s)? constant|プランク定数",
    "dirac_constant": "reduced planck(?:'s)? constant|dirac constant|ディラック定数|換算プランク定数",
    "boltzmann_constant": "boltzmann(?:'s)? constant|ボルツマン定数",
    "avogadro_constant": "avogadro(?:'s)? (?:constant|number)|アボガドロ定数",
    "molar_gas_constant": "(?:molar |universal |ideal )?gas constant|気体定数",
    "faraday_constant": "faraday(?:'s)? constant|ファラデー定数",
    "elementary_charge": "elementary charge|電気素量",
    "electron_mass": "electron(?:'s)? (?:rest )?mass|mass of (?:the|an) electron|電子の質量",
    "proton_mass": "proton(?:'s)? (?:rest )?mass|mass of (?:the|a) proton|陽子の質量",
    "neutron_mass": "neutron(?:'s)? (?:rest )?mass|mass of (?:the|a) neutron|中性子の質量",
    "vacuum_permittivity": f"vacuum permittivity|permittivity{_VACUUM}|electric constant|真空の誘電率",
    "vacuum_permeability": f"vacuum permeability|permeability{_VACUUM}|magnetic constant|真空の透磁率",
    "coulomb_constant": "coulomb(?:'s)? constant|クーロン定数",
    "stefan_boltzmann_constant": "stefan.boltzmann constant|シュテファン.?ボルツマン定数",
    "rydberg_constant": "rydberg constant|リュードベリ定数",
    "wien_wavelength_displacement_law_constant": "wien(?:'s)? (?:displacement )?constant",
    "bohr_radius": "bohr radius|ボーア半径",
}


def offered(symbol: Term) -> str | None:
    """The value to offer, as it would be typed."""
    if not (declared := symbol.declared):
        return "e" if symbol.text == "e" else None
    meaning = declared.meaning.lower().removeprefix("the ").replace("’", "'").partition(",")[0]
    for name, pattern in _MEANINGS.items():
        if re.fullmatch(pattern, meaning):
            try:
                return units.constant(name, declared.unit)
            except CalculationError:
                return None
    return None
