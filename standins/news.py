"""Invented coverage of an invented company: a title and a text each."""

RECALL = (
    "Zephyr Motors recalls 40,000 electric vans over brake fault",
    "Zephyr Motors is recalling 40,000 electric vans because a faulty valve can weaken their brakes, it said.\n"
    "The recall covers every Zephyr Courier van built at its Leeds plant since the spring.\n"
    "Owners will be contacted by post, and dealers will replace the valve free of charge.\n"
    "Zephyr Motors said that it knew of no injuries, and apologised to the delivery firms that rely on the vans.",
)
RECALL_RETOLD = (
    "Brake defect forces Zephyr Motors to call back its vans",
    "A brake defect has led Zephyr Motors to recall 40,000 of its electric vans.\n"
    "The trouble lies in a valve fitted to the Courier model, which Zephyr assembles in Leeds.\n"
    "Repairs will cost customers nothing, and letters are on their way to them.\n"
    "Nobody has been hurt so far, according to Zephyr Motors, which said sorry to its fleet buyers.",
)
RECALL_FINE = (
    "Regulator fines Zephyr Motors $12 million over van brake recall",
    "The road safety regulator has fined Zephyr Motors $12 million for waiting months to recall electric vans with "
    "faulty brakes.\n"
    "Investigators found that Zephyr engineers had warned managers about the valve long before the recall.\n"
    "Zephyr Motors said that it would not appeal, and that its head of quality had resigned.",
)
FACTORY = (
    "Zephyr Motors to build a battery factory in Portugal",
    "Zephyr Motors will build a battery factory near Porto, creating 900 jobs, its chief executive announced.\n"
    "Construction begins in the autumn with support from the Portuguese government.\n"
    "The cells will go into the next generation of Zephyr Motors vehicles, and reduce its reliance on imports.",
)
OFF_TOPIC = (
    "A gentle zephyr is all that the regatta's sailors can hope for",
    "Sailors at the summer regatta face a weekend of light winds, forecasters said on the eve of the first race.\n"
    "Organisers may shorten the course, and have reminded crews that outboard motors are forbidden.\n"
    "Last year's winner said that patience would count for more than strength on the water.",
)
