.PHONY: cluster cluster-programs

cluster: $(INSTALLED)
	$(BIN)/python -m deploy.cluster $(ARGS)

test: cluster-programs

cluster-programs:
	@make/need.sh redis-server redis-server
	@make/need.sh nginx nginx-light
	@make/need.sh faketime faketime
