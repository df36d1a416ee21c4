package dev.graft.agent.spark.gluten;

/** The names in Gluten that Graft hooks, and calls. */
public final class GlutenConfigNames {
  public static final String CLASS = "org.apache.gluten.config.GlutenConfig$";
  public static final String CLASS_BEFORE_1_3 = "org.apache.gluten.GlutenConfig$";
  public static final String SESSION_METHOD = "getNativeSessionConf";
  public static final String BACKEND_METHOD = "getNativeBackendConf";

  private GlutenConfigNames() {}
}
