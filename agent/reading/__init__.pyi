from .fetcher import Fetcher as Fetcher
from .options import ReadingOptions as ReadingOptions
from .reader import Reader as Reader
from .response import Response as Response
