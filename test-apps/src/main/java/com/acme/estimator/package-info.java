/** An estimator outside Graft, in a process of its own. */
@NullMarked
package com.acme.estimator;

import org.jspecify.annotations.NullMarked;
