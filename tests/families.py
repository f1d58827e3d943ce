"""Films that any film lover would put together, though the starter data knows of no makers."""

FAMILIES = {
    "Ghibli": "My Neighbor Totoro; Spirited Away; Princess Mononoke; Kiki's Delivery Service; "
    "Howl's Moving Castle; Ponyo; Porco Rosso; Grave of the Fireflies; Laputa: Castle in the Sky",
    "Allen": "Annie Hall; Manhattan; Hannah and Her Sisters; Crimes and Misdemeanors; Sleeper; "
    "Bullets Over Broadway; Mighty Aphrodite; Bananas; The Purple Rose of Cairo; Radio Days",
    "Hitchcock": "Vertigo; Rear Window; North by Northwest; Notorious (1946); Rebecca; "
    "Strangers on a Train; To Catch a Thief; Dial M for Murder; The Birds; Psycho (1960)",
    "Bond": "Goldfinger; Dr. No; From Russia with Love; Thunderball; Live and Let Die; Moonraker; "
    "The Spy Who Loved Me; For Your Eyes Only; The Man with the Golden Gun; You Only Live Twice",
    "Pixar": "Finding Nemo; Monsters, Inc.; The Incredibles; Ratatouille; Up (2009); WALL·E; "
    "A Bug's Life; Toy Story; Toy Story 2; Cars",
    "Disney": "Cinderella (1950); Pinocchio (1940); Snow White and the Seven Dwarfs; Dumbo; Bambi; "
    "Sleeping Beauty (1959); Peter Pan (1953); Lady and the Tramp; Alice in Wonderland (1951)",
    "Westerns": "The Good, the Bad and the Ugly; A Fistful of Dollars; For a Few Dollars More; "
    "Once Upon a Time in the West; Unforgiven; The Outlaw Josey Wales; High Noon; The Wild Bunch",
    "Slashers": "Halloween (1978); A Nightmare on Elm Street (1984); Friday the 13th (1980); "
    "The Texas Chainsaw Massacre (1974); Child's Play; Scream; Halloween II (1981); Hellraiser",
    "Musicals": "Singin' in the Rain; My Fair Lady; West Side Story; The Sound of Music; Gigi; "
    "An American in Paris; The King and I (1956); Meet Me in St. Louis; Top Hat",
    "Gangsters": "Goodfellas; The Godfather; Casino; Scarface (1983); Donnie Brasco; "
    "Carlito's Way; The Godfather: Part II; The Departed; Once Upon a Time in America",
}


def families(workspace):
    """Each family's films, as catalogue positions."""
    search = workspace.matcher.search
    return [[search(title)[0] for title in titles.split("; ")] for titles in FAMILIES.values()]
