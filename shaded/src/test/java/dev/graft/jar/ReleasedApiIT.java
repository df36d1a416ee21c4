package dev.graft.jar;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A program that was written against a release must keep compiling and running. */
class ReleasedApiIT {
  private static final Path RELEASED = Path.of("src/test/resources/api-0.1.0.txt");

  @Test
  void nothingPublicIsLost() throws Exception {
    assertThat(signatures()).containsAll(Files.readAllLines(RELEASED));
  }

  @Test
  void noInterfaceThatUsersImplementGainsAnAbstractMethod() throws Exception {
    assertThat(signatures())
        .filteredOn(
            line ->
                line.matches(
                    "public abstract .* dev.graft.api.(CostEstimator|DeclarationProvider)\\..*"))
        .isNotEmpty()
        .isSubsetOf(Files.readAllLines(RELEASED));
  }

  private static List<String> signatures() throws Exception {
    List<String> signatures = new ArrayList<>();
    URL[] path = {Path.of(JarIT.JAR).toUri().toURL()};
    try (JarFile jar = new JarFile(JarIT.JAR);
        URLClassLoader loader = new URLClassLoader(path, null)) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("dev/graft/api/[^/]+\\.class")) {
          Class<?> type = loader.loadClass(entry.getName().replace(".class", "").replace('/', '.'));
          if (Modifier.isPublic(type.getModifiers())) {
            signatures.add(type.toGenericString());
            Stream.of(type.getConstructors())
                .map(Constructor::toGenericString)
                .forEach(signatures::add);
            Stream.of(type.getMethods())
                .filter(method -> method.getDeclaringClass() == type)
                .map(Method::toGenericString)
                .forEach(signatures::add);
            Stream.of(type.getFields()).map(Field::toGenericString).forEach(signatures::add);
          }
        }
      }
    }
    return signatures;
  }
}
