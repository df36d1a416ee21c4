package dev.graft.apps.harness;

import java.nio.file.Path;

/** What Maven tells the tests about this build. */
public final class Build {
  public static final String COMET_VERSION = System.getProperty("comet.version");
  public static final Path DATA = Path.of(System.getProperty("graft.data"));

  public static final String JAR = System.getProperty("graft.jar");
  static final String JVM_OPTIONS = System.getProperty("jvm.options");

  private Build() {}
}
