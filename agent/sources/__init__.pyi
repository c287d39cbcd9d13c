from .catalogue import Sources as Sources
from .options import SourceOptions as SourceOptions
from .query import Hit as Hit
from .query import Query as Query
