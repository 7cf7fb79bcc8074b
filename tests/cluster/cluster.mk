# The Spark example, on a local cluster. It needs over a gigabyte of packages, so `test` leaves it out.
TOOLS_test-cluster = $(TOOLS_demo) bats:bats sqlite3:sqlite3 jq:jq pgrep:procps \
	java:default-jre-headless
SPARK = $(BUILD)/spark

.PHONY: test-cluster

test-cluster: all $(SPARK)/bin/spark-submit
	@tests/tools/deps install $(TOOLS_test-cluster)
	@$(MAKE) test TESTS=tests/cluster/spark.bats

$(SPARK)/bin/spark-submit:
	@command -v micromamba >/dev/null || { \
		echo "test-cluster installs pyspark with micromamba, which is missing." >&2; \
		echo "It is one file: put bin/micromamba from conda-forge's package of that name on the PATH." >&2; \
		exit 1; }
	micromamba create -q -y -p $(abspath $(SPARK)) --override-channels -c conda-forge pyspark
