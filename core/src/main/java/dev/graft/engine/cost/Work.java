package dev.graft.engine.cost;

/** The kinds of work that have a price. A word is eight bytes, and a value takes at least one. */
public enum Work {
  FILE("file", "a file opened"),
  SCAN("scan", "a word read from a columnar file"),
  LOOKUP("lookup", "a word of a scan that seeks given 64-bit integers, and so may skip pages"),
  TEXT_SCAN("textScan", "a row parsed from a text file"),
  FILTER("filter", "a word that passes a filter"),
  PROJECT("project", "a row projected"),
  AGGREGATE("aggregate", "a row looked up among the groups"),
  GROUP("group", "a word of a group that is kept"),
  JOIN("join", "a row that probes a hash table, or that a join puts out"),
  HASH_TABLE("hashTable", "a row put into a hash table"),
  HASH_TABLE_WIDTH("hashTableWidth", "a word put into a hash table"),
  MERGE_JOIN("mergeJoin", "a row that enters a merge join"),
  LOOP("loop", "a pair of rows compared in a loop join"),
  SORT("sort", "a row sorted, for each halving of its partition"),
  SORT_WIDTH("sortWidth", "a word sorted"),
  EXCHANGE("exchange", "a row shuffled"),
  EXCHANGE_WIDTH("exchangeWidth", "a word shuffled"),
  ROW_EXCHANGE("rowExchange", "a row in Comet's shuffle of rows"),
  ROW_EXCHANGE_WIDTH("rowExchangeWidth", "a flat word in Comet's shuffle of rows"),
  NESTED_EXCHANGE("nestedExchange", "a nested word in Comet's shuffle of rows"),
  BLOCK("block", "a shuffle block: one partition of one task's output"),
  ROW_BLOCK("rowBlock", "a block in Comet's shuffle of rows"),
  BROADCAST("broadcast", "a word broadcast"),
  LATE_BROADCAST("lateBroadcast", "a shuffle partition that adaptive execution broadcasts"),
  WINDOW("window", "a row in a window"),
  GENERATE("generate", "a row generated"),
  EXPAND("expand", "a word put out for a grouping set"),
  OTHER("other", "a word put out by any other operator"),
  STAGE("stage", "a shuffle or broadcast, whatever its size"),
  TASK("task", "a task"),
  EXPRESSION("expression", "an expression on numbers, dates or booleans"),
  TEXT_EXPRESSION("textExpression", "an expression on text or nested values"),
  DECIMAL_EXPRESSION("decimalExpression", "an expression on decimals of over 18 digits"),
  COSTLY_EXPRESSION("costlyExpression", "a pattern, parser, formatter, lambda or user's function");

  final String key;
  final String unit;

  Work(String key, String unit) {
    this.key = key;
    this.unit = unit;
  }
}
