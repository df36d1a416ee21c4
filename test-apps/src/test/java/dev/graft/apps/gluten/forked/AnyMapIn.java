package dev.graft.apps.gluten.forked;

import java.util.Map;

/** The signatures of 1.3.0, and in another package those of 1.2.1. */
public final class AnyMapIn extends StandIn {
  public static final AnyMapIn MODULE$ = new AnyMapIn();

  public Map<String, String> getNativeSessionConf(
      String backend, scala.collection.Map<String, String> conf) throws Exception {
    return answer("session", backend, conf);
  }

  public Map<String, String> getNativeBackendConf(
      String backend, scala.collection.Map<String, String> conf) throws Exception {
    return answer("backend", backend, conf);
  }
}
