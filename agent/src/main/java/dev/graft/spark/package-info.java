/** The only package that knows Spark's types: it describes plans and applies decisions. */
@NullMarked
package dev.graft.spark;

import org.jspecify.annotations.NullMarked;
