# Make the archive first: mvn -Dquick -DskipTests package
FROM eclipse-temurin:17-jre AS unpacked
# ADD unpacks an archive. mv fails if an older version's is there too.
ADD launcher/target/freshet-*.tar.gz /unpacked/
RUN mv /unpacked/* /opt/freshet

FROM eclipse-temurin:17-jre
# The embedded PostgreSQL needs its user to have a name.
RUN groupadd --gid 10001 freshet \
    && useradd --uid 10001 --gid freshet --home-dir /var/lib/freshet --create-home freshet
COPY --from=unpacked /opt/freshet /opt/freshet
ENV PATH=/opt/freshet/bin:$PATH
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/freshet
EXPOSE 7480
ENTRYPOINT ["freshet"]
# Beyond loopback it starts only with authentication, such as FRESHET_ADMIN_TOKEN.
CMD ["serve", "--host=0.0.0.0"]
