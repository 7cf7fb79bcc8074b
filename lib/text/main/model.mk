# Training and scoring the model of --main. train.py says what the data folder holds.
TEXT_DATA ?= $(error Set TEXT_DATA to a folder of labelled pages)
# Debian's, since that is the one that finds python3-sklearn.
TEXT_PYTHON ?= /usr/bin/python3

manual-packages = $(shell awk '$$1 ~ /^($(1))$$/ { print "-:" $$2 }' lib/text/main/manuals.tsv)
TOOLS_train-text = python3:python3 -:python3-sklearn $(call manual-packages,learn)
TOOLS_score-text = python3:python3

.PHONY: train-text score-text

train-text: $(BUILD)/probe/blocks $(BUILD)/bin/swim-text
	$(TEXT_PYTHON) lib/text/main/train.py $^ $(TEXT_DATA)

score-text: $(BUILD)/bin/swim-text
	lib/text/main/score.py $< $(TEXT_DATA)
