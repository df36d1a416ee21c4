package dev.graft.agent.cli;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** Opens the jars that a user names. A class loader alone would pass over a bad one in silence. */
final class Jars {
  private Jars() {}

  static URLClassLoader open(List<Path> jars, @Nullable ClassLoader parent) throws IOException {
    URL[] urls = new URL[jars.size()];
    for (int index = 0; index < urls.length; index++) {
      Path jar = jars.get(index);
      try {
        new JarFile(jar.toFile()).close();
      } catch (IOException e) {
        throw new IOException(
            jar + (Files.exists(jar) ? " is not a readable jar" : ": there is no such file"), e);
      }
      urls[index] = jar.toUri().toURL();
    }
    return new URLClassLoader(urls, parent);
  }
}
