#pragma omp declare target
int zeta = 3;
int alpha[4] = {1, 2, 3, 4};
int scaled(int i) { return zeta * alpha[i % 4]; }
#pragma omp end declare target

int second() {
  int result = 0;
#pragma omp target map(from : result)
  result = scaled(1);
  return result;
}

int main() {
  int values[8];
#pragma omp target teams distribute parallel for map(from : values)
  for (int i = 0; i < 8; ++i)
    values[i] = scaled(i);
  return !(values[7] == 12 && second() == 6);
}
