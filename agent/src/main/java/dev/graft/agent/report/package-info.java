/** Renders the report and the commands' results, with templates or as JSON. */
@NullMarked
package dev.graft.agent.report;

import org.jspecify.annotations.NullMarked;
