{
  description = "Mutagen: mutation testing for Ruby and Rails";

  inputs.nixpkgs.url = "github:NixOS/nixpkgs/nixos-25.11";

  outputs = { nixpkgs, ... }:
    let
      systems = [ "x86_64-linux" "aarch64-linux" "x86_64-darwin" "aarch64-darwin" ];
      forEachSystem = define: nixpkgs.lib.genAttrs systems (system: define nixpkgs.legacyPackages.${system});
    in
    {
      devShells = forEachSystem (pkgs: {
        default = pkgs.mkShell {
          packages = with pkgs; [
            ruby_3_4
            cargo
            rustc
            clippy
            rustfmt
            # Sets LIBCLANG_PATH and the include paths that bindgen needs.
            rustPlatform.bindgenHook
            git
            gnumake
            pkg-config
            libyaml
            sqlite
            postgresql
            actionlint
          ] ++ lib.optionals stdenv.isLinux [ chromium chromedriver procps ];

          # The store is read-only, so gems go into the checkout.
          shellHook = ''
            export GEM_HOME="$PWD/vendor/gems"
            export PATH="$GEM_HOME/bin:$PATH"
          '';
        };
      });
    };
}
