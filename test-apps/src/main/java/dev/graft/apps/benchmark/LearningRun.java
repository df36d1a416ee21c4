package dev.graft.apps.benchmark;

/**
 * One run of a query with learning on.
 *
 * @param settled the setup that Graft would run it from then on, if it made no more trials
 */
record LearningRun(
    String query, SessionSetup setup, boolean trial, double millis, SessionSetup settled) {}
