# The public names. Type checkers read this list, and so does __init__.py when it runs.

from . import exercises as exercises
from . import experiments as experiments
from . import plots as plots
from . import text as text
from .api.arrays import from_arrays as from_arrays
from .api.evaluation import evaluate as evaluate
from .api.pairs import score_pairs as score_pairs
from .api.training import train as train
from .data.readers import read_hierarchy as read_hierarchy
from .data.wordnet import load_wordnet as load_wordnet
from .densities.divergence import Divergence as Divergence
from .densities.formulas import elk as elk
from .densities.formulas import encapsulates as encapsulates
from .densities.formulas import kl as kl
from .densities.formulas import renyi as renyi
from .graph.hierarchy import Hierarchy as Hierarchy
from .learning.gradcheck import check_gradients as check_gradients
from .machine.compiler import kernel as kernel
from .model.loading import load as load
from .model.model import Model as Model
from .placing.api import load_placer as load_placer
from .placing.api import train_placer as train_placer
from .support.errors import InputError as InputError
from .support.errors import InputWarning as InputWarning
