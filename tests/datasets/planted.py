"""Small invented data sets, as files."""

import gzip
import zipfile

MOVIELENS = {
    "movies.csv": """movieId,title,genres
3,"Harbour, The (1999)",Crime|Drama
1,Café des Étoiles (1985),Comedy|Romance
8,NA,(no genres listed)
""",
    "ratings.csv": """userId,movieId,rating,timestamp
5,1,4.5,1000
5,3,2.0,2000
9,3,5.0,3000
""",
    "links.csv": "movieId,imdbId,tmdbId\n1,0000101,11\n3,0000103,\n",
    "tags.csv": "userId,movieId,tag,timestamp\n5,1,Paris,1\n9,1,paris ,2\n9,3,null,3\n",
    "genome-tags.csv": "tagId,tag\n2,Boats\n1,007\n",
    "genome-scores.csv": "movieId,tagId,relevance\n3,1,0.2\n3,2,1.0\n",
}

IMDB = {
    "title.basics": """\
tconst|titleType|primaryTitle|originalTitle|isAdult|startYear|endYear|runtimeMinutes|genres
tt0000101|movie|"Star Café|Café des Étoiles|0|1985|\\N|95|Drama,Music
tt0000101|movie|"Star Café|Café des Étoiles|0|1985|\\N|95|Drama,Music
tt0000103|movie|The Harbour|The Harbour|0|1999|\\N|\\N|\\N
tt0000200|tvEpisode|Pilot|Pilot|0|2001|\\N|22|Drama
""",
    "title.ratings": """tconst|averageRating|numVotes
tt0000101|7.5|1200
tt0000103|10.0|40
tt0000200|8.1|900
""",
    "title.crew": """tconst|directors|writers
tt0000101|nm02,nm01|\\N
tt0000103|nm99,nm01|nm02
tt0000200|nm02|\\N
tt0000999|\\N|\\N
""",
    "title.principals": """tconst|ordering|nconst|category|job|characters
tt0000101|10|nm01|actor|\\N|\\N
tt0000101|1|nm02|director|\\N|\\N
tt0000101|2|nm05|actress|\\N|["Twin"]
tt0000101|3|nm05|actress|\\N|["Other twin"]
tt0000101|4|nm03|actor|\\N|\\N
tt0000101|5|nm04|actor|\\N|\\N
""",
    "name.basics": """nconst|primaryName
nm01|Ann\N{NO-BREAK SPACE}One
nm02|Bo Two
nm03|"Cy" Three
nm03|"Cy" Three
nm04|Nan
nm05|Ève Five
""",
}


def write_folder(folder, changes=None, encoding="utf-8"):
    """The planted MovieLens folder. A change to None leaves that file out."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (MOVIELENS | (changes or {})).items():
        if text is not None:
            (folder / name).write_bytes(text.encode(encoding))
    return folder


def write_zip(path, inside="ml-tiny/", changes=None, packing=zipfile.ZIP_DEFLATED):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", packing) as archive:
        for name, text in (MOVIELENS | (changes or {})).items():
            archive.writestr(inside + name, text)
    return path


def write_imdb(folder, packed=False, more=None):
    """The planted IMDb files, with more rows at the end of some."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in IMDB.items():
        data = (text + (more or {}).get(name, "")).replace("|", "\t").encode()
        path = folder / (f"{name}.tsv.gz" if packed else f"{name}.tsv")
        path.write_bytes(gzip.compress(data, mtime=0) if packed else data)
    return folder
