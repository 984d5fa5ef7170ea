<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.gbtkit</groupId>
  <artifactId>gbtkit-spark</artifactId>
  <version>0.2.0</version>
  <name>gbtkit-spark</name>
  <description>Spark ML stages that cut columns into weighted, reproducible buckets</description>

  <properties>
    <gbtkit.target>${project.basedir}/target</gbtkit.target>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>1980-02-01T00:00:00Z</project.build.outputTimestamp>
    <spark.version>4.0.5</spark.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.gbtkit</groupId>
      <artifactId>gbtkit</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Listed first, so that its Scala version wins over those of MLlib's other dependencies. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.11.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${gbtkit.target}</directory>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <failOnWarning>true</failOnWarning>
          <compilerArgs>
            <!-- Some of Spark's jars name annotations and other jars that are not there. -->
            <arg>-Xlint:all,-classfile,-path</arg>
            <arg>-Xdoclint:all,-missing</arg>
            <arg>-Xpkginfo:always</arg>
            <arg>-proc:none</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <!-- The tests are over before the optimizing compiler has paid for itself. -->
          <argLine>"@${project.basedir}/src/test/jvm-options" -Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>127.0.0.1</SPARK_LOCAL_HOSTNAME>
          </environmentVariables>
          <systemPropertyVariables>
            <gbtkit.spark.jar>${project.build.directory}/${project.build.finalName}.jar</gbtkit.spark.jar>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.gbtkit.spark</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.3</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <outputFile>${project.build.directory}/classpath.txt</outputFile>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- -Dgbtkit.jar=FILE builds against a Java binding that has not been installed. -->
    <profile>
      <id>uninstalled</id>
      <activation>
        <property>
          <name>gbtkit.jar</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>io.gbtkit</groupId>
          <artifactId>gbtkit</artifactId>
          <version>${project.version}</version>
          <scope>system</scope>
          <systemPath>${gbtkit.jar}</systemPath>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
