"""The one class that programs use. docs/python.md has examples."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import replace

from movierec.api import answers, checking, saving
from movierec.api.answers import Request
from movierec.api.boundary import Place, path_of, public
from movierec.api.exports import Source, Sources, exports_of, name_of, origin_of
from movierec.api.ingesting import IMDB_CREDIT, ingest
from movierec.api.inputs import NOBODY, Chooser, Inputs, Person, Titles
from movierec.api.rows import (
    CheckedRow,
    Explanation,
    ListFormat,
    Notes,
    Pick,
    Rows,
    SimilarFilm,
    UserPick,
)
from movierec.config import Paths
from movierec.datasets.tally import Report, quietly
from movierec.errors import MovierecError
from movierec.home import Home
from movierec.models.blend import Method
from movierec.profiles.netflix import Profile
from movierec.ranking.about import Wish
from movierec.ranking.filters import (
    FilterOptions,
    Filters,
    Watchlist,
    parse_choice,
    parse_top,
    typed,
)
from movierec.ranking.masks import Candidates
from movierec.ranking.similar import Measure
from movierec.ranking.stoplist import read_stoplist
from movierec.storage.paths import exists
from movierec.workspace import Workspace

if TYPE_CHECKING:  # and quoted below, so that `inspect.signature` works without them
    from movierec.evaluation.metrics import Result
    from movierec.evaluation.stats import Summary

type Who = Person | Sources


class Recommender:
    """The model and catalogue of one home, opened on first use and then kept.

    Every answer carries its notes; `on_note` also hears each as it arises. Where a title fits
    several films, `choose` is given them by label, and otherwise the best known is taken.
    `profile` names the person in a Netflix export that has several.
    """

    def __init__(
        self,
        home: Place | None = None,
        *,
        on_note: Callable[[str], None] | None = None,
        choose: Chooser | None = None,
        profile: Profile = None,
    ) -> None:
        self.home = Home(path_of("home", home))
        self.workspace = Workspace(self.home)
        self._on_note, self._choose, self.profile = on_note, choose, profile

    @property
    def provenance(self) -> str:
        """Names the model that answers come from."""
        return self.workspace.provenance

    @property
    def footnotes(self) -> list[str]:
        """What belongs under any list that is shown: IMDb's credit, and a reminder to update."""
        last = self.workspace.catalog.last_year
        stale = f"The catalogue ends in {last}. For the films since then, run `update()`."
        return [IMDB_CREDIT] * self.workspace.has_imdb + [stale] * (last < date.today().year - 1)

    @public
    def read_ratings(
        self,
        ratings: Who = None,
        *,
        scale: float | None = None,
        user: int | None = None,
        like: Titles = None,
        dislike: Titles = None,
        without: Sources = None,
        optional: bool = False,
    ) -> Person:
        """One person, from exports or a DataFrame, or `user` of the data set, and any titles.

        With none of these, the person is the home's ratings folder, less the files in `without`.
        If the person is `optional`, as for a request in words, that folder may be empty.
        """
        others = exports_of(without)
        return self.inputs().person(ratings, scale, user, like, dislike, others, optional)

    @public
    def recommend(
        self,
        ratings: Who = None,
        *,
        scale: float | None = None,
        user: int | None = None,
        like: Titles = None,
        dislike: Titles = None,
        friends: Sequence[Person | Source] = (),
        among: Sources = None,
        method: str = "blend",
        discover: bool = False,
        top: int | str | None = None,
        save: bool = False,
        output: Place | None = None,
        format: str = "csv",
        **filters: Unpack[FilterOptions],
    ) -> Rows[Pick]:
        """Unseen films for one person, or for that person and `friends` together.

        The full ranking is written to `output`, or with `save` to the home's folder of rankings.
        With the `format` "letterboxd", `output` gets just the picks, for Letterboxd to import.
        """
        inputs, listed = self.inputs(), exports_of(among)
        request = self._request(filters, method, discover, top)
        for_letterboxd = parse_choice("format", format, ListFormat) is ListFormat.LETTERBOXD
        optional = bool(filters.get("about"))
        if isinstance(friends, str) or not isinstance(friends, Sequence):
            friends = [friends]
        others = listed + exports_of([one for one in friends if not isinstance(one, Person)])
        person = inputs.person(ratings, scale, user, like, dislike, others, optional)
        group = inputs.group(person, friends)
        _, *names = group
        read = [export for one in group.values() for export in one.exports]
        target = saving.Target(self.home, path_of("output", output), read, listed)

        histories = [one.history for one in group.values()]
        lists = answers.lists_together(
            self.workspace, histories, request, inputs.notes, inputs.among(listed)
        )
        depth = None if save or output else request.top
        films = lists.ranked_together() if names else lists.ranked(0, depth)
        picks = answers.picks_together(lists, films[: request.top], names)
        saved = None
        if save or output:
            if output and for_letterboxd:
                data = saving.letterboxd_csv(picks)
            else:
                data = saving.ranking_csv(self.workspace, lists, films, names)
            words = [" with ".join([person.name, *names]), *request.describe()]
            saved = target.save(data, words, [one.origin for one in group.values()], inputs.notes)
        heading = request.heading("Films for all of you" if names else "Films for you")
        return Rows(picks, inputs.notes, heading, saved)

    @public
    def recommend_per_user(
        self,
        ratings: Sources = None,
        *,
        scale: float | None = None,
        among: Sources = None,
        method: str = "blend",
        discover: bool = False,
        top: int | str | None = None,
        save: bool = False,
        output: Place | None = None,
        **filters: Unpack[FilterOptions],
    ) -> Rows[UserPick]:
        """A list for each userId in the ratings. Only the top of each is saved."""
        inputs, exports, listed = self.inputs(), exports_of(ratings), exports_of(among)
        request = self._request(filters, method, discover, top)
        target = saving.Target(self.home, path_of("output", output), exports, listed)
        users, theirs = inputs.each_user(exports, scale, listed), inputs.among_per_user(listed)
        picks = answers.picks_per_user(self.workspace, users, request, theirs, inputs.notes)
        saved = None
        if save or output:
            words = [name_of(exports), "per user", *request.describe()]
            who = origin_of(exports), request.top
            saved = target.save(saving.per_user_csv(picks), words, who, inputs.notes)
        return Rows(picks, inputs.notes, request.heading("Films for each person"), saved)

    @public
    def similar(
        self,
        title: str,
        ratings: Who = None,
        *,
        scale: float | None = None,
        among: Sources = None,
        method: str = "blend",
        top: int | str = 10,
        **filters: Unpack[FilterOptions],
    ) -> Rows[SimilarFilm]:
        """The films most like one film, less any that `ratings` has seen."""
        inputs, catalog, chosen = self.inputs(), self.workspace.catalog, self.filters(**filters)
        measure, most = parse_choice("method", method, Measure), parse_top(top)
        film, history = inputs.film(title), NOBODY
        if ratings is not None or chosen.watchlist is not Watchlist.MARK:
            history = inputs.person(ratings, scale).history
        candidates = Candidates(catalog, chosen, inputs.among(exports_of(among)), history.watchlist)
        rows = answers.similar_films(
            self.workspace, film, measure, candidates, history, most, inputs.notes
        )
        return Rows(rows, inputs.notes, f"Films like {catalog.label(film)}")

    @public
    def explain(
        self,
        title: str,
        ratings: Who = None,
        *,
        scale: float | None = None,
        like: Titles = None,
        dislike: Titles = None,
    ) -> Explanation:
        """How much the person would like one film, and why."""
        inputs = self.inputs()
        history = inputs.person(ratings, scale, None, like, dislike).history
        film = inputs.film(title)
        return answers.explanation(self.workspace, history, film, self.filters(), inputs.notes)

    @public
    def check(self, ratings: Sources = None, *, scale: float | None = None) -> Rows[CheckedRow]:
        """How each row of an export was read and matched."""
        return checking.check(self.inputs(), exports_of(ratings), scale)

    @public
    def stats(self, ratings: Who = None, *, scale: float | None = None) -> "Summary":  # noqa: UP037
        """Figures on the data set or, with `ratings`, on one person's taste."""
        from movierec.evaluation.stats import Summary, describe_data, describe_taste

        inputs = self.inputs()
        workspace, notes = self.workspace, inputs.notes
        if ratings is None:
            dataset = workspace.dataset
            notes.add(
                f"Data: {dataset.name}{'' if exists(self.home.dataset) else ', the starter'}."
            )
            catalog = workspace.catalog_of_data
            describe = partial(describe_data, dataset, catalog)
            summary = workspace.derived("stats", Summary, describe, workspace.data_key)
        else:
            history, catalog = inputs.person(ratings, scale).history, workspace.catalog
            summary = describe_taste(history, catalog, workspace.model.base.user_knn.ratings)
        if not len(catalog.directors.names):
            notes.add("For directors, run `update()` or `ingest(imdb=PATH)`.")
        notes.add(*[IMDB_CREDIT] * workspace.has_imdb)
        return replace(summary, notes=list(notes))

    @public
    def evaluate(
        self,
        ratings: Who = None,
        *,
        scale: float | None = None,
        against: str = "blend",
        people: int = 500,
        max_ratings: int | None = None,
        seed: int = 0,
        progress: Report = quietly,
    ) -> "Rows[Result]":  # noqa: UP037
        """The methods compared on one person's history, or else on held-out people."""
        from movierec.api import fitting

        inputs = self.inputs()
        if ratings is None:
            results = fitting.compare_on_held_out(
                self.home, people, max_ratings, against, seed, inputs.notes, progress
            )
        else:
            history = inputs.person(ratings, scale).history
            results = fitting.replay(self.workspace, history, against, seed)
        return Rows(results, inputs.notes)

    @public
    def train(
        self, *, max_ratings: int | None = None, seed: int = 0, progress: Report = quietly
    ) -> list[str]:
        """Fit the home's model to the ingested data, and return the notes."""
        from movierec.api import fitting

        self.workspace, notes = Workspace(self.home), Notes(self._on_note)
        fitting.train(self.home, max_ratings, seed, notes, progress)
        return list(notes)

    @public
    def ingest(
        self,
        path: Place | None = None,
        *,
        download: str | bool = False,
        imdb: Place | None = None,
        text_model: Place | bool = False,
        progress: Report = quietly,
    ) -> list[str]:
        """Add a MovieLens data set, film metadata or the sentence model, and return the notes."""
        self.workspace, notes = Workspace(self.home), Notes(self._on_note)
        ingest(self.home, path, download, imdb, text_model, notes, progress)
        return list(notes)

    @public
    def update(
        self, *, films_only: bool = False, no_cast: bool = False, progress: Report = quietly
    ) -> list[str]:
        """Download and prepare all that is missing or stale, and return the notes."""
        from movierec.api import updating

        self.workspace, notes = Workspace(self.home), Notes(self._on_note)
        updating.update(self.home, films_only, no_cast, notes, progress)
        return list(notes)

    @public
    def filters(self, **options: Unpack[FilterOptions]) -> Filters:
        """These options, checked, together with the home's stoplist."""
        path = self.home.stoplist
        if self.home.config.paths.stoplist != Paths().stoplist and not exists(path):
            raise MovierecError(f"The stoplist that the config names, {path}, does not exist.")
        entries = read_stoplist(path)
        stoplist = partial(self.workspace.stopped, entries) if entries else None
        words = typed(options.get("about")), typed(options.get("avoid"))
        wish = Wish(*words, self.workspace.scorer, self.workspace.meanings) if any(words) else None
        return Filters.of(options, self.workspace.catalog, stoplist, wish)

    def inputs(self) -> Inputs:
        return Inputs(self.workspace, Notes(self._on_note), self._choose, self.profile)

    def _request(
        self, filters: FilterOptions, method: str, discover: bool, top: int | str | None
    ) -> Request:
        most = parse_top(self.home.config.top if top is None else top)
        chosen = self.filters(**filters)
        return Request(chosen, parse_choice("method", method, Method), discover, most)
