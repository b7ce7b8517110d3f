namespace llvm {
class Triple {
public:
  enum OSType { UnknownOS, Linux };
  bool isOSLinux() const { return OS == Linux; }
};
}
