package dev.graft.apps.gluten.forked;

import java.util.Map;

/** The signatures from 1.6.0. */
public final class ImmutableMapOut extends StandIn {
  public static final ImmutableMapOut MODULE$ = new ImmutableMapOut();

  public scala.collection.immutable.Map<String, String> getNativeSessionConf(
      String backend, scala.collection.immutable.Map<String, String> conf) throws Exception {
    return immutable(answer("session", backend, conf));
  }

  public Map<String, String> getNativeBackendConf(
      String backend, scala.collection.Map<String, String> conf) throws Exception {
    return answer("backend", backend, conf);
  }
}
