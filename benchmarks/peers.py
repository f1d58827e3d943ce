"""What someone would use in place of movierec, as bare scripts.

python benchmarks/peers.py als-fit MOVIELENS MODEL
python benchmarks/peers.py als-list MODEL MOVIELENS_EXPORT
"""

import pickle
import sys
from pathlib import Path

import pandas as pd

LIKE = 3.5


def als_fit(folder: Path, model_path: Path) -> None:
    from implicit.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")
    likes = pd.read_csv(folder / "ratings.csv").query("rating >= @LIKE")
    (rows, _), (columns, films) = pd.factorize(likes.userId), pd.factorize(likes.movieId)
    model = AlternatingLeastSquares(factors=128, iterations=15)
    model.fit(csr_matrix((likes.rating >= LIKE, (rows, columns)), dtype="f4"), show_progress=False)
    # Store what folding in needs, and no more, so that the peer starts as quickly as it can.
    _ = model.YtY, model.XtX
    model.user_factors = model.user_factors[:1]
    titles = pd.read_csv(folder / "movies.csv", index_col="movieId").title
    model_path.write_bytes(pickle.dumps((model, films, titles)))


def als_list(model_path: Path, export: Path) -> None:
    from scipy.sparse import csr_matrix

    model, films, titles = pickle.loads(model_path.read_bytes())
    mine = pd.read_csv(export).query("rating >= @LIKE").movie_id
    best, _ = model.recommend(
        0, csr_matrix(films.isin(mine), dtype="f4"), 25, recalculate_user=True
    )
    print(titles[films[best]].to_string())


if __name__ == "__main__":
    {"als-fit": als_fit, "als-list": als_list}[sys.argv[1]](*map(Path, sys.argv[2:]))
