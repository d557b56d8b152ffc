"""A certificate authority, and its certificate for the servers on localhost."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PASSWORD = "testbed"


@dataclass(frozen=True)
class Certificates:
    """The stores are PKCS #12 files for Java, with PASSWORD. The certificate names `localhost`, and no address."""

    folder: Path

    @property
    def authority(self) -> Path:
        """In PEM."""
        return self.folder / "ca.pem"

    @property
    def keystore(self) -> Path:
        return self.folder / "keystore.p12"

    @property
    def truststore(self) -> Path:
        return self.folder / "truststore.p12"

    def create(self) -> None:
        self.folder.mkdir(parents=True)
        new = "req -x509 -days 30 -newkey rsa:2048 -nodes"
        self._openssl(f"{new} -subj /CN=testbed -keyout ca.key -out ca.pem")
        self._openssl(
            f"{new} -subj /CN=localhost -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key"
            " -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"
        )
        export = f"pkcs12 -export -passout pass:{PASSWORD}"
        self._openssl(f"{export} -in server.pem -inkey server.key -out keystore.p12")
        self._openssl(f"{export} -in ca.pem -nokeys -jdktrust anyExtendedKeyUsage -out truststore.p12")

    def _openssl(self, arguments: str) -> None:
        command = [str(Path(sys.prefix) / "bin/openssl"), *arguments.split()]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
