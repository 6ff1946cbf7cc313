"""Tune the bundled word table on the lexicon. Run it after changing resources/lexicon, then train again.

python -m eval.tune_word_table
"""

from threadpoolctl import threadpool_limits

from zsnlu.training.tuning import tune
from zsnlu.vectors.encoder import BUNDLED_TUNING
from zsnlu.vectors.lexicon import read_lexicon
from zsnlu.vectors.table import WordTable

if __name__ == "__main__":
    with threadpool_limits(1):
        tune(WordTable.bundled(), read_lexicon()).save(BUNDLED_TUNING)
