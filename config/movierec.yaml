# Every setting is optional, and these are the defaults. docs/settings.md describes them.
version: 1

top: 25          # films in a list

# These take effect at the next `movierec train`.
content_k: 40    # neighbours of each film
user_k: 40       # neighbours of each person
rbm:
  hidden_units: 128
  epochs: 3      # of contrastive divergence
  fine_tune_epochs: 30
  batch_size: 64
  learning_rate: 0.05
  weight_decay: 0.3

download_url: https://files.grouplens.org/datasets/movielens/
imdb_url: https://datasets.imdbws.com/
text_model_url: https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/

# Relative to the home, which is the folder above this one.
paths:
  ratings: MyRatings
  recommendations: MyRecommendations
  stoplist: stoplist/stoplist.txt
  movielens: ml-latest
  models: models
