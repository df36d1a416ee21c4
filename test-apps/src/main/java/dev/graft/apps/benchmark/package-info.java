/** Benchmarks. None of them runs with the tests. */
@NullMarked
package dev.graft.apps.benchmark;

import org.jspecify.annotations.NullMarked;
