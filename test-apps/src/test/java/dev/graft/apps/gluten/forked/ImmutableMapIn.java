package dev.graft.apps.gluten.forked;

import java.util.Map;

/** The signatures of 1.4.0 and 1.5.0. */
public final class ImmutableMapIn extends StandIn {
  public static final ImmutableMapIn MODULE$ = new ImmutableMapIn();

  public Map<String, String> getNativeSessionConf(
      String backend, scala.collection.immutable.Map<String, String> conf) throws Exception {
    return answer("session", backend, conf);
  }

  public Map<String, String> getNativeBackendConf(
      String backend, scala.collection.Map<String, String> conf) throws Exception {
    return answer("backend", backend, conf);
  }
}
