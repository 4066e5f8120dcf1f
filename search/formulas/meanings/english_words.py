"""The closed classes of English words that mark where a noun phrase starts and ends."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("the a an some any our its their")
PREPOSITIONS = _words(
    "of in on at for from to with between by per over under along about around across through within into onto "
    "during after before above below among against inside outside near without via upon up than"
)
# A phrase is whole before one of these.
CLAUSE_OPENERS = _words(
    "which that whose where when while if such so then but since because as whereas we i.e e.g given defined "
    "satisfying called known denoted described shown introduced discussed respectively here now"
)
# A noun phrase holds none of these.
OUTSIDERS = _words(
    "is are was were be been being has have had do does did can could may might must shall should will would not no "
    "it they you he she us them there what how who whether also just only very too more less still again always "
    "same following above-mentioned former latter other another case both either neither good better best bit little "
    "let get gets use find take consider see gives yields becomes make makes equals say thus hence therefore"
)
DETERMINERS = ARTICLES | _words("this these those each every all one your")
SMALL_WORDS = PREPOSITIONS | DETERMINERS
COUNTS = _words("two three four")
PARTICIPLES = _words("drawn chosen taken seen found made held done built sent")
# Words that leave a phrase hanging when they end it.
UNFINISHED = _words(
    "positive negative nonnegative non-negative nonzero non-zero real small large equal due relative respect "
    "corresponding respective first second third last next new usual unique arbitrary independent proportional "
    "parallel perpendicular orthogonal close similar equivalent most least two three and or possible necessary"
)
# These name a relation, and say nothing with no "of ..." after them.
RELATIONAL = _words(
    "number set sum product ratio value values result amount measure part kind type sort form way example element "
    "member multiple subset collection difference combination term one thing choice quantity pair answer fraction"
)
NAMES_OF_NOTATION = _words("symbol letter notation equation expression formula term terms relation condition quantity")
COMPLETED_BY_A_CLAUSE = _words("probability event chance likelihood proposition statement hypothesis")
PLACES = _words("interval domain region curve plane surface space graph")
# "The mass m": nouns that name what a symbol stands for.
NAMES_OF_SYMBOLS = _words(
    "mass velocity speed acceleration force energy momentum charge current voltage resistance capacitance inductance "
    "impedance temperature pressure volume density entropy enthalpy heat work power torque tension weight weights "
    "length width height depth radius diameter distance displacement position angle area thickness time period "
    "frequency wavelength wavenumber amplitude phase field potential flux conductivity permittivity permeability "
    "viscosity concentration rate constant coefficient coefficients parameter parameters hyperparameter mean "
    "variance deviation covariance probability distribution likelihood prior posterior variable variables estimator "
    "statistic error residual bias size dimension degree order rank index function polynomial matrix matrices vector "
    "vectors tensor operator scalar eigenvalue eigenvalues eigenvector eigenvectors integer prime sequence signal "
    "response input output state action policy reward loss gradient slope intercept curve surface region interval "
    "domain graph group ring space subspace basis kernel transformation transform map event label threshold "
    "hamiltonian lagrangian jacobian hessian wavefunction modulus factor point plane sample dataset noise gain"
)
