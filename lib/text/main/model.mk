# Training and scoring the model of --main. train.py says what the data folder holds.
TEXT_DATA ?= $(error Set TEXT_DATA to a folder of labelled pages)

TOOLS_train-text = python3:python3 -:python3-sklearn
TOOLS_score-text = python3:python3

.PHONY: train-text score-text

train-text: $(BUILD)/probe/blocks
	lib/text/main/train.py $< $(TEXT_DATA)

score-text: $(BUILD)/bin/swim-text
	lib/text/main/score.py $< $(TEXT_DATA)
